internal import FrameScoreBridge

/// How to feed an own model and read it.
///
/// What is `nil` comes from the model's metadata, then from its shapes or the stated default. Nothing is
/// guessed: a missing setting is a ``FrameScoreError/settings(_:)`` that names it.
public struct ModelSettings: Sendable, Hashable {
    /// The order of an input tensor's axes.
    public enum Layout: Sendable {
        /// Batch, channels, height, width: usual for PyTorch.
        case nchw
        /// Batch, height, width, channels: usual for TensorFlow.
        case nhwc
    }

    /// The channels that the model takes.
    public enum Channels: Sendable {
        /// Red, green, blue.
        case rgb
        /// Blue, green, red, as OpenCV loads pictures.
        case bgr
        /// One channel of luma.
        case gray
    }

    /// How a frame of another shape is made to fit the input.
    public enum Fit: Sendable {
        /// Scales each axis on its own.
        case stretch
        /// Scales to cover the input and keeps the centre.
        case crop
        /// Scales to fit inside the input and pads both sides.
        case letterbox
    }

    /// The scaling filter.
    public enum Resize: Sendable {
        /// Pillow's bilinear filter, which torchvision training uses. Reads the whole frame.
        case antialias
        /// OpenCV's `INTER_LINEAR`, which is much cheaper.
        case bilinear
        /// Pillow's bicubic filter, with which most of timm's models were trained. Reads the whole frame.
        case bicubic
    }

    /// What is done to the model's output.
    public enum Post: Sendable {
        /// Nothing. It is not called `none`, which in an optional would mean "not set".
        case raw
        /// Logits become probabilities along the class axis.
        case softmax
        /// Each logit becomes a probability.
        case sigmoid
        /// The whole output is spread from 0 to 1. A constant one becomes zeros.
        case minMax
        /// The index of the highest class. The class axis is removed.
        case argmax
        /// The mean class index, counted from 0. The class axis is removed.
        case expectation
    }

    /// Subtracted from red, green and blue on the 0 to 1 scale: one value or three. Required for floats.
    public var mean: [Float]?
    /// What red, green and blue are then divided by: one value or three. Required for floats.
    public var std: [Float]?
    /// Required if the model leaves it open.
    public var inputSize: Size?
    /// Required if the input's shape does not show it.
    public var layout: Layout?
    /// By default grey for an input with one channel, otherwise RGB.
    public var channels: Channels?
    /// By default stretch.
    public var fit: Fit?
    /// With ``Fit/crop``, the share that is kept: 0.875 for `Resize(256)` and `CenterCrop(224)`.
    public var cropFraction: Float?
    /// With ``Fit/letterbox``, the grey level of the padding. By default 0.
    public var pad: UInt8?
    /// By default antialias.
    public var resize: Resize?
    /// The output to read. Required if there are several.
    public var output: String?
    /// By default nothing.
    public var post: Post?
    /// The output axis that holds the classes. By default axis 1, or the last for an NHWC model.
    public var classAxis: Int?
    /// Which value is the score's quality. By default the only value, if there is only one.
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
            mean: mean, std: std, inputSize: inputSize?.native(), layout: layout?.native,
            channels: channels?.native, fit: fit?.native, cropFraction: cropFraction,
            pad: pad.map(Int32.init),
            resize: resize?.native, output: output, post: post?.native,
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

extension ModelSettings.Layout {
    init(_ native: NativeLayout) {
        switch native {
        case .nchw: self = .nchw
        case .nhwc: self = .nhwc
        }
    }

    var native: NativeLayout {
        switch self {
        case .nchw: .nchw
        case .nhwc: .nhwc
        }
    }
}

extension ModelSettings.Channels {
    init(_ native: NativeChannels) {
        switch native {
        case .rgb: self = .rgb
        case .bgr: self = .bgr
        case .gray: self = .gray
        }
    }

    var native: NativeChannels {
        switch self {
        case .rgb: .rgb
        case .bgr: .bgr
        case .gray: .gray
        }
    }
}

extension ModelSettings.Fit {
    init(_ native: NativeFit) {
        switch native {
        case .stretch: self = .stretch
        case .crop: self = .crop
        case .letterbox: self = .letterbox
        }
    }

    var native: NativeFit {
        switch self {
        case .stretch: .stretch
        case .crop: .crop
        case .letterbox: .letterbox
        }
    }
}

extension ModelSettings.Resize {
    init(_ native: NativeResize) {
        switch native {
        case .antialias: self = .antialias
        case .bilinear: self = .bilinear
        case .bicubic: self = .bicubic
        }
    }

    var native: NativeResize {
        switch self {
        case .antialias: .antialias
        case .bilinear: .bilinear
        case .bicubic: .bicubic
        }
    }
}

extension ModelSettings.Post {
    init(_ native: NativePost) {
        switch native {
        case .none: self = .raw
        case .softmax: self = .softmax
        case .sigmoid: self = .sigmoid
        case .minMax: self = .minMax
        case .argmax: self = .argmax
        case .expectation: self = .expectation
        }
    }

    var native: NativePost {
        switch self {
        case .raw: .none
        case .softmax: .softmax
        case .sigmoid: .sigmoid
        case .minMax: .minMax
        case .argmax: .argmax
        case .expectation: .expectation
        }
    }
}
