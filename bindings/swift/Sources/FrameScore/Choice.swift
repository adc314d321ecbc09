/// One of a few named values, given as static members. Later versions may add more, so a `switch` over one
/// needs a `default`.
public protocol Choice: Sendable, Hashable, CustomStringConvertible {
    /// Its name. Options and findings are spelled as in the command line's JSON.
    var rawValue: String { get }
}

extension Choice {
    /// The same as ``rawValue``.
    public var description: String { rawValue }
}
