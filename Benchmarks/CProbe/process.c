#include "probe.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t fork_dependant(void) {
    pid_t parent = getpid();
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() != parent) _exit(1);
    }
    return child < 0 ? -errno : child;
}

// Each death hands that process's children to this one, so the list is read again until nobody is left.
static void end_descendants(void) {
    do {
        char list[4096] = {0};
        int file = open("/proc/thread-self/children", O_RDONLY | O_CLOEXEC);
        if (file < 0) continue;
        ssize_t length = read(file, list, sizeof list - 1);
        close(file);
        char *rest = list;
        for (long child; length > 0 && (child = strtol(rest, &rest, 10)) > 0 && *rest == ' ';) {
            kill((pid_t)child, SIGKILL);
        }
    } while (wait(NULL) > 0);
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *) {
    (void)remove(path);
    return 0;
}

int process_supervise(const char *folder) {
    sigset_t awaited, previous;
    sigemptyset(&awaited);
    const int signals[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) sigaddset(&awaited, signals[i]);
    (void)signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &awaited, &previous);
    prctl(PR_SET_CHILD_SUBREAPER, 1);

    pid_t worker = fork_dependant();
    if (worker <= 0) {
        sigprocmask(SIG_SETMASK, &previous, NULL);
        return worker;
    }

    int cause = 0, status = 0;
    do sigwait(&awaited, &cause);
    while (cause == SIGCHLD && waitpid(worker, &status, WNOHANG) != worker);
    if (cause != SIGCHLD) kill(worker, SIGKILL);
    end_descendants();
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);

    if (cause == SIGCHLD && WIFEXITED(status)) _exit(WEXITSTATUS(status));
    _exit(128 + (cause == SIGCHLD ? WTERMSIG(status) : cause));
}

int process_spawn(char *const *words, char *const *variables, const char *folder, int processor, int output) {
    pid_t child = fork_dependant();
    if (child != 0) return child;
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    for (; *variables; variables++) putenv(*variables);
    if (chdir(folder) == 0 && (processor < 0 || process_pin(&processor, 1) == 0)) execvp(words[0], words);
    perror(words[0]);
    _exit(127);
}

int process_processors(int *list, int capacity) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) < 0) return -errno;
    int count = 0;
    for (int processor = 0; processor < CPU_SETSIZE && count < capacity; processor++) {
        if (CPU_ISSET(processor, &allowed)) list[count++] = processor;
    }
    return count;
}

int process_set_real_time(bool is_on) {
    int policy = (is_on ? SCHED_FIFO : SCHED_OTHER) | SCHED_RESET_ON_FORK;
    return sched_setscheduler(0, policy, &(struct sched_param){.sched_priority = is_on}) < 0 ? -errno : 0;
}

bool process_is_real_time(int thread) {
    int policy = sched_getscheduler(thread) & ~SCHED_RESET_ON_FORK;
    return policy == SCHED_FIFO || policy == SCHED_RR;
}

int process_pin(const int *list, int count) {
    cpu_set_t allowed;
    CPU_ZERO(&allowed);
    for (int i = 0; i < count; i++) CPU_SET(list[i], &allowed);
    return sched_setaffinity(0, sizeof allowed, &allowed) < 0 ? -errno : 0;
}
