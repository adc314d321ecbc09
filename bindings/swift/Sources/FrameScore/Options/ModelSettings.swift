internal import FrameScoreBridge

/// How to feed an own model and read it.
///
/// What is `nil` comes from the model's metadata, then from its shapes or the default, and
/// ``ModelInfo/settings`` gives the outcome. Nothing is guessed: a missing setting is a
/// ``FrameScoreError/settings(_:)`` that names it.
public struct ModelSettings: Sendable, Hashable {
    /// The order of an input tensor's axes.
    public struct Layout: Choice {
        /// Batch, channels, height, width: usual for PyTorch.
        public static let nchw = Self(rawValue: "nchw")
        /// Batch, height, width, channels: usual for TensorFlow.
        public static let nhwc = Self(rawValue: "nhwc")

        public let rawValue: String
    }

    /// The channels that the model takes.
    public struct Channels: Choice {
        /// Red, green, blue.
        public static let rgb = Self(rawValue: "rgb")
        /// Blue, green, red, as OpenCV loads pictures.
        public static let bgr = Self(rawValue: "bgr")
        /// One channel of luma.
        public static let gray = Self(rawValue: "gray")

        public let rawValue: String
    }

    /// How a frame of another shape is made to fit the input.
    public struct Fit: Choice {
        /// Scales each axis on its own.
        public static let stretch = Self(rawValue: "stretch")
        /// Scales to cover the input and keeps the centre.
        public static let crop = Self(rawValue: "crop")
        /// Scales to fit inside the input and pads both sides.
        public static let letterbox = Self(rawValue: "letterbox")

        public let rawValue: String
    }

    /// The scaling filter.
    public struct Resize: Choice {
        /// Pillow's bilinear filter, which torchvision training uses. Reads the whole frame.
        public static let antialias = Self(rawValue: "antialias")
        /// OpenCV's `INTER_LINEAR`, which is much cheaper.
        public static let bilinear = Self(rawValue: "bilinear")
        /// Pillow's bicubic filter, with which most of timm's models were trained. Reads the whole frame.
        public static let bicubic = Self(rawValue: "bicubic")

        public let rawValue: String
    }

    /// What is done to the model's output.
    public struct Post: Choice {
        /// Nothing. It is not called `none`, which in an optional would mean "not set".
        public static let raw = Self(rawValue: "none")
        /// Logits become probabilities along the class axis.
        public static let softmax = Self(rawValue: "softmax")
        /// Each logit becomes a probability.
        public static let sigmoid = Self(rawValue: "sigmoid")
        /// The whole output is spread from 0 to 1. A constant one becomes zeros.
        public static let minMax = Self(rawValue: "minmax")
        /// The index of the highest class. The class axis is removed.
        public static let argmax = Self(rawValue: "argmax")
        /// The mean class index, counted from 0. The class axis is removed.
        public static let expectation = Self(rawValue: "expectation")

        public let rawValue: String
    }

    /// Subtracted from red, green and blue on the 0 to 1 scale: one value or three. Required for floats.
    public var mean: [Float]?
    /// What red, green and blue are then divided by: one value or three. Required for floats.
    public var std: [Float]?
    /// Required if the model leaves it open.
    public var inputSize: Size?
    /// Required if the input's shape does not show it.
    public var layout: Layout?
    /// The channels that the model takes.
    public var channels: Channels?
    /// How a frame is made to fit the input.
    public var fit: Fit?
    /// With ``Fit/crop``, the share that is kept: 0.875 for `Resize(256)` and `CenterCrop(224)`.
    public var cropFraction: Float?
    /// With ``Fit/letterbox``, the grey level of the padding.
    public var pad: UInt8?
    /// The scaling filter.
    public var resize: Resize?
    /// The output to read. Required if there are several.
    public var output: String?
    /// What is done to the output.
    public var post: Post?
    /// The output axis that holds the classes.
    public var classAxis: Int?
    /// Which value is the score's quality, if there are several.
    public var index: Int?

    /// The settings that most models need. The others are properties.
    public init(mean: [Float]? = nil, std: [Float]? = nil, post: Post? = nil, index: Int? = nil) {
        self.mean = mean
        self.std = std
        self.post = post
        self.index = index
    }

    /// ImageNet's mean and std, which most torchvision and timm models were trained with.
    public static func imageNet(post: Post? = nil, index: Int? = nil) -> ModelSettings {
        ModelSettings(mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225], post: post, index: index)
    }
}

extension ModelSettings {
    func native() throws -> NativeSettings {
        try NativeSettings(
            mean: mean, std: std, inputSize: inputSize?.native(), layout: layout?.rawValue,
            channels: channels?.rawValue, fit: fit?.rawValue, cropFraction: cropFraction,
            pad: pad.map(Int32.init),
            resize: resize?.rawValue, output: output, post: post?.rawValue,
            classAxis: classAxis.map { try natural($0, "`classAxis`") },
            index: index.map { try natural($0, "`index`") })
    }

    init(_ native: NativeSettings) {
        self.init(mean: native.mean, std: native.std)
        inputSize = native.inputSize.map { Size(width: Int($0.width), height: Int($0.height)) }
        layout = native.layout.map(Layout.init)
        channels = native.channels.map(Channels.init)
        fit = native.fit.map(Fit.init)
        cropFraction = native.cropFraction
        pad = native.pad.map(UInt8.init(clamping:))
        resize = native.resize.map(Resize.init)
        output = native.output
        post = native.post.map(Post.init)
        classAxis = native.classAxis.map(Int.init)
        index = native.index.map(Int.init)
    }
}
