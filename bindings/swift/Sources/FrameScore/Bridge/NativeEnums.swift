internal import FrameScoreBridge

// Each switch is exhaustive, so a case that is added to the core fails to compile here.

extension Accelerator {
    init(_ native: NativeAccelerator) {
        switch native {
        case .cpu, .nnapi: self = .cpu
        case .xnnpack: self = .xnnpack
        case .coreMl: self = .coreML
        }
    }

    var native: NativeAccelerator {
        switch self {
        case .cpu: .cpu
        case .xnnpack: .xnnpack
        case .coreML: .coreMl
        }
    }
}

extension DeviceState.Thermal {
    init(_ native: NativeThermal) {
        switch native {
        case .nominal: self = .nominal
        case .fair: self = .fair
        case .serious: self = .serious
        case .critical: self = .critical
        }
    }

    var native: NativeThermal {
        switch self {
        case .nominal: .nominal
        case .fair: .fair
        case .serious: .serious
        case .critical: .critical
        }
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
        }
    }

    var native: NativeResize {
        switch self {
        case .antialias: .antialias
        case .bilinear: .bilinear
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

extension Defect {
    init(_ native: NativeDefect) {
        switch native {
        case .blur: self = .blur
        case .noise: self = .noise
        case .compression: self = .compression
        case .underexposure: self = .underexposure
        case .overexposure: self = .overexposure
        }
    }
}

extension Interval.Kind {
    init(_ native: NativeIntervalKind) {
        switch native {
        case .black: self = .black
        case .blank: self = .blank
        case .still: self = .still
        case .poor: self = .poor
        }
    }
}
