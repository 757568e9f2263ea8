import CSQLite

/// A value that can stand for a question mark in a statement, and be read from a column.
package protocol SQLValue {
    init(column: Int32, of statement: OpaquePointer)
    func bind(to statement: OpaquePointer, at index: Int32) -> Int32
}

/// One row of a result, valid only while it is being read.
package struct Row {
    let statement: OpaquePointer

    package subscript<Value: SQLValue>(column: Int32) -> Value { Value(column: column, of: statement) }
}

/// `SQLITE_TRANSIENT`, a macro that Swift cannot see.
private var copyNow: sqlite3_destructor_type { unsafeBitCast(-1, to: sqlite3_destructor_type.self) }

extension Int: SQLValue {
    package init(column: Int32, of statement: OpaquePointer) {
        self = Int(sqlite3_column_int64(statement, column))
    }

    package func bind(to statement: OpaquePointer, at index: Int32) -> Int32 {
        sqlite3_bind_int64(statement, index, Int64(self))
    }
}

extension Double: SQLValue {
    package init(column: Int32, of statement: OpaquePointer) {
        self = sqlite3_column_double(statement, column)
    }

    package func bind(to statement: OpaquePointer, at index: Int32) -> Int32 {
        sqlite3_bind_double(statement, index, self)
    }
}

extension String: SQLValue {
    package init(column: Int32, of statement: OpaquePointer) {
        self.init(decoding: [UInt8](column: column, of: statement), as: UTF8.self)
    }

    package func bind(to statement: OpaquePointer, at index: Int32) -> Int32 {
        sqlite3_bind_text(statement, index, self, Int32(clamping: utf8.count), copyNow)
    }
}

extension [UInt8]: SQLValue {
    package init(column: Int32, of statement: OpaquePointer) {
        let start = sqlite3_column_blob(statement, column)
        self.init(UnsafeRawBufferPointer(start: start, count: Int(sqlite3_column_bytes(statement, column))))
    }

    package func bind(to statement: OpaquePointer, at index: Int32) -> Int32 {
        sqlite3_bind_blob(statement, index, self, Int32(clamping: count), copyNow)
    }
}

extension Optional: SQLValue where Wrapped: SQLValue {
    package init(column: Int32, of statement: OpaquePointer) {
        self =
            sqlite3_column_type(statement, column) == SQLITE_NULL
            ? nil : Wrapped(column: column, of: statement)
    }

    package func bind(to statement: OpaquePointer, at index: Int32) -> Int32 {
        self?.bind(to: statement, at: index) ?? sqlite3_bind_null(statement, index)
    }
}
