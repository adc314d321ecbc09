#if canImport(CoreMedia)
import CoreMedia
import Foundation
import ImageIO

#if canImport(ReplayKit)
import ReplayKit
#endif

extension Frame {
    /// A frame over a sample buffer's pixels, with its presentation time as the timestamp. One from
    /// ScreenCaptureKit is cropped to its content.
    ///
    /// - Parameters:
    ///   - sampleBuffer: Decoded video from a camera, ReplayKit, ScreenCaptureKit or an asset reader.
    ///   - orientation: How the buffer lies, if it does not say. A screen's do, and a camera's do not.
    ///   - colorSpace: The matrix and transfer for a buffer without those attachments.
    /// - Throws: ``FrameScoreError/invalidFrame(_:)`` for a buffer without readable pixels.
    public init(
        _ sampleBuffer: CMSampleBuffer, orientation: CGImagePropertyOrientation = .up,
        colorSpace: ColorSpace = ColorSpace()
    ) throws {
        try self.init(
            sample: VideoSample(sampleBuffer), orientation: Orientation(orientation), fallback: colorSpace)
    }
}

extension FrameStreaming {
    /// Submits a sample buffer, which is locked only during this call and is not retained.
    ///
    /// `orientation` is for a buffer that does not carry one, such as a camera's.
    @discardableResult
    public func submit(
        _ sampleBuffer: CMSampleBuffer, orientation: CGImagePropertyOrientation = .up
    ) throws -> Submitted {
        try submit(Frame(sampleBuffer, orientation: orientation))
    }
}

extension RecorderTap {
    /// Offers any buffer from ReplayKit or ScreenCaptureKit. It is not changed or retained.
    ///
    /// - Returns: `nil` if the buffer was skipped: audio, no new picture, or one outside the recording.
    @discardableResult
    public func append(_ sampleBuffer: CMSampleBuffer) throws -> Submitted? {
        try append(sample: VideoSample(sampleBuffer))
    }
}

extension VideoSample {
    init(_ sample: CMSampleBuffer) {
        self.init(
            buffer: CMSampleBufferGetImageBuffer(sample).map { CoreVideoBuffer(buffer: $0) },
            time: Time(CMSampleBufferGetPresentationTimeStamp(sample)))
        #if canImport(ReplayKit)
        let turn = CMGetAttachment(
            sample, key: RPVideoSampleOrientationKey as CFString, attachmentModeOut: nil)
        replayKitOrientation = (turn as? NSNumber)?.uint32Value
        #endif
        let attachments = CMSampleBufferGetSampleAttachmentsArray(sample, createIfNecessary: false)
        screen = (attachments as? [[String: Any]])?.first.flatMap { ScreenInfo($0, keys: .system) }
    }
}

extension VideoSample.Time {
    init(_ time: CMTime) {
        self.init(value: time.value, timescale: time.timescale, isNumeric: time.isNumeric)
    }
}

extension ScreenInfo.Keys {
    /// Looked up by name, so that apps need neither link ScreenCaptureKit nor build with the SDK of iOS 27.
    fileprivate static let system = Self { name in
        let everywhere = UnsafeMutableRawPointer(bitPattern: -2)  // RTLD_DEFAULT
        return dlsym(everywhere, name)?.load(as: NSString?.self)?.description
    }
}
#endif
