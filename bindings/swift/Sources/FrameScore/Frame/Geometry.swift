internal import FrameScoreBridge

/// The clockwise turn that makes a buffer upright. The raw value is in degrees.
public enum Rotation: Int, Sendable, CaseIterable {
    /// Already upright.
    case none = 0
    /// A quarter turn.
    case clockwise90 = 90
    /// A half turn.
    case clockwise180 = 180
    /// Three quarters of a turn.
    case clockwise270 = 270
}

/// A width and height in pixels.
public struct Size: Sendable, Hashable {
    /// Pixels across.
    public var width: Int
    /// Pixels down.
    public var height: Int

    /// A size of `width`×`height`.
    public init(width: Int, height: Int) {
        self.width = width
        self.height = height
    }
}

/// A rectangle of pixels in buffer coordinates, before rotation.
public struct Rect: Sendable, Hashable {
    /// The left edge.
    public var x: Int
    /// The top edge.
    public var y: Int
    /// Pixels across.
    public var width: Int
    /// Pixels down.
    public var height: Int

    /// A rectangle from its top left corner and its size.
    public init(x: Int, y: Int, width: Int, height: Int) {
        self.x = x
        self.y = y
        self.width = width
        self.height = height
    }
}

/// A part of the upright picture as an app draws it, in fractions from 0 to 1.
public struct Region: Sendable, Hashable {
    /// As a frame's ``Frame/subject``, it says that the app looked for one and found none.
    public static let empty = Self(x: 0, y: 0, width: 0, height: 0)

    /// The left edge.
    public var x: Float
    /// The top edge.
    public var y: Float
    /// The share of the picture's width.
    public var width: Float
    /// The share of the picture's height.
    public var height: Float

    /// A region from its top left corner and its size.
    public init(x: Float, y: Float, width: Float, height: Float) {
        self.x = x
        self.y = y
        self.width = width
        self.height = height
    }
}

extension Size {
    func native() throws -> NativeSize {
        try NativeSize(width: natural(width, "a width"), height: natural(height, "a height"))
    }
}
