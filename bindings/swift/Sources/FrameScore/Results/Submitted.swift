/// What became of a submitted frame. Later versions may add cases, so give a `switch` a `default`.
public enum Submitted: Sendable, Hashable {
    /// It was sampled. Unless a newer frame replaces it, its score will carry this number.
    case accepted(sequence: Int)
    /// It was refused, and its pixels were not read, except for ``Options/motion``.
    case dropped(Dropped)
}

/// Why a frame was refused.
public struct Dropped: Choice {
    /// Another frame was waiting, under ``Admission/dropNew``.
    public static let busy = Self(rawValue: "busy")
    /// It came too soon for the rate cap, under ``Admission/dropNew``.
    public static let rateCap = Self(rawValue: "rate_cap")
    /// Another thread was submitting at that moment.
    public static let overlap = Self(rawValue: "overlap")
    /// The stream was paused.
    public static let paused = Self(rawValue: "paused")

    public let rawValue: String
}

extension Submitted {
    init(code: Int64) {
        switch code {
        case 0...: self = .accepted(sequence: Int(code))
        case -2: self = .dropped(.rateCap)
        case -3: self = .dropped(.overlap)
        case -4: self = .dropped(.paused)
        default: self = .dropped(.busy)
        }
    }
}
