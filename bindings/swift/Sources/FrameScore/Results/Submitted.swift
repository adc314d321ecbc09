/// What became of a submitted frame.
public enum Submitted: Sendable, Hashable {
    /// It was sampled. Unless a newer frame replaces it, its score will carry this number.
    case accepted(sequence: Int)
    /// It was refused, and its pixels were not read, except for ``Options/motion``.
    case dropped(Dropped)
}

/// Why a frame was refused.
public enum Dropped: Sendable {
    /// Another frame was waiting, under ``Admission/dropNew``.
    case busy
    /// It came too soon for the rate cap, under ``Admission/dropNew``.
    case rateCap
    /// Another thread was submitting at that moment.
    case overlap
    /// The stream was paused.
    case paused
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
