#include <sqlite3.h>
#include <stdbool.h>

// Swift cannot call a variadic function.
static inline int sqlite_checkpoint_on_close(sqlite3 *connection, bool wanted) {
    return sqlite3_db_config(connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, !wanted, (int *)0);
}
