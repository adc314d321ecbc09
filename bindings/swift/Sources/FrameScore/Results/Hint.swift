/// Why a ``Shutter`` waits. Later versions may add hints, so a `switch` needs a `default`.
public struct Hint: RawRepresentable, Sendable, Hashable {
    /// The app has found no subject, and said so with ``Region/empty``.
    public static let noSubject = Self(rawValue: "no_subject")
    /// The subject needs more light, or is against it.
    public static let tooDark = Self(rawValue: "too_dark")
    /// The subject is washed out.
    public static let tooBright = Self(rawValue: "too_bright")
    /// The camera or the subject moves.
    public static let holdStill = Self(rawValue: "hold_still")
    /// A reflection hides a part of the subject.
    public static let glare = Self(rawValue: "glare")
    /// The subject is soft, in whole or in part, or there is nothing to focus on.
    public static let outOfFocus = Self(rawValue: "out_of_focus")

    /// The name that the command line's JSON uses.
    public let rawValue: String

    /// The hint of that name.
    public init(rawValue: String) {
        self.rawValue = rawValue
    }
}
