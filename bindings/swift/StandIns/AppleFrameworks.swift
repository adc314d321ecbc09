// swift-format-ignore-file
// The declarations that framescore uses from Apple's frameworks, for type-checking its Apple layer and the
// documentation's examples where there is no SDK. They catch a slip in our own code. They cannot show that
// Apple's declarations are as written here. Nothing in this file is ever run or shipped.

import Foundation

// MARK: Core Foundation

public typealias CFString = String
public typealias CFData = Data
public typealias CFArray = [Any]

// MARK: Core Video

public final class CVPixelBuffer {}
enum CVPixelBufferLockFlags { case readOnly }
let kCVImageBufferYCbCrMatrixKey = ""
let kCVImageBufferTransferFunctionKey = ""

func CVBufferCopyAttachment(_: CVPixelBuffer, _: CFString, _: UnsafeMutablePointer<UInt32>?) -> Any? { nil }
func CVPixelBufferGetPixelFormatType(_: CVPixelBuffer) -> UInt32 { 0 }
func CVPixelBufferGetWidth(_: CVPixelBuffer) -> Int { 0 }
func CVPixelBufferGetHeight(_: CVPixelBuffer) -> Int { 0 }
func CVPixelBufferGetPlaneCount(_: CVPixelBuffer) -> Int { 0 }
func CVPixelBufferLockBaseAddress(_: CVPixelBuffer, _: CVPixelBufferLockFlags) -> Int32 { 0 }
func CVPixelBufferUnlockBaseAddress(_: CVPixelBuffer, _: CVPixelBufferLockFlags) -> Int32 { 0 }
func CVPixelBufferGetBaseAddress(_: CVPixelBuffer) -> UnsafeMutableRawPointer? { nil }
func CVPixelBufferGetBytesPerRow(_: CVPixelBuffer) -> Int { 0 }
func CVPixelBufferGetBaseAddressOfPlane(_: CVPixelBuffer, _: Int) -> UnsafeMutableRawPointer? { nil }
func CVPixelBufferGetBytesPerRowOfPlane(_: CVPixelBuffer, _: Int) -> Int { 0 }
func CVPixelBufferGetHeightOfPlane(_: CVPixelBuffer, _: Int) -> Int { 0 }

// MARK: Core Media

public final class CMSampleBuffer {}
struct CMTime {
    var value: Int64
    var timescale: Int32
    var isNumeric: Bool
}

func CMSampleBufferGetPresentationTimeStamp(_: CMSampleBuffer) -> CMTime { fatalError() }
func CMSampleBufferGetImageBuffer(_: CMSampleBuffer) -> CVPixelBuffer? { nil }
func CMSampleBufferGetSampleAttachmentsArray(_: CMSampleBuffer, createIfNecessary: Bool) -> CFArray? { nil }
func CMGetAttachment(_: AnyObject, key: CFString, attachmentModeOut: UnsafeMutablePointer<UInt32>?) -> Any? { nil }

// MARK: ReplayKit

let RPVideoSampleOrientationKey = ""

// MARK: Core Graphics and Image I/O

public enum CGImagePropertyOrientation: UInt32, Sendable {
    case up = 1
    case upMirrored, down, downMirrored, leftMirrored, right, rightMirrored, left
}
enum CGImageAlphaInfo: UInt32 { case noneSkipLast, noneSkipFirst }
enum CGColorRenderingIntent { case defaultIntent }

struct CGBitmapInfo {
    static let byteOrder32Little = Self(rawValue: 0)
    let rawValue: UInt32
}

final class CGColorSpace {
    static let sRGB = ""
    init?(name: CFString) {}
}

final class CGDataProvider {
    init?(data: CFData) {}
}

public final class CGImage: Sendable {
    let width = 0
    let height = 0

    init?(
        width: Int, height: Int, bitsPerComponent: Int, bitsPerPixel: Int, bytesPerRow: Int, space: CGColorSpace,
        bitmapInfo: CGBitmapInfo, provider: CGDataProvider, decode: UnsafePointer<CGFloat>?,
        shouldInterpolate: Bool, intent: CGColorRenderingIntent
    ) {}
}

final class CGContext {
    init?(
        data: UnsafeMutableRawPointer?, width: Int, height: Int, bitsPerComponent: Int, bytesPerRow: Int,
        space: CGColorSpace, bitmapInfo: UInt32
    ) {}

    func draw(_: CGImage, in: CGRect) {}
}

// MARK: AVFoundation

class AVCaptureOutput {}
class AVCaptureConnection {}
protocol AVCaptureVideoDataOutputSampleBufferDelegate {
    func captureOutput(_: AVCaptureOutput, didOutput: CMSampleBuffer, from: AVCaptureConnection)
}

// MARK: ScreenCaptureKit

class SCStream {}
enum SCStreamOutputType { case screen }
protocol SCStreamOutput {
    func stream(_: SCStream, didOutputSampleBuffer: CMSampleBuffer, of: SCStreamOutputType)
}
