internal import FrameScoreBridge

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
