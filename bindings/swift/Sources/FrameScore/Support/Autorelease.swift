import Foundation

/// A thread's own pool is drained only when its work ends, which in a long loop is too late.
func withAutoreleasePool<T>(_ body: () throws -> T) rethrows -> T {
    #if canImport(ObjectiveC)
    try autoreleasepool(invoking: body)
    #else
    try body()
    #endif
}
