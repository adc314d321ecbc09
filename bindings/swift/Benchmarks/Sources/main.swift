import Foundation
import FrameScore

// Each run measures one thing in a fresh process, and prints its numbers on one line.
let arguments = Array(CommandLine.arguments.dropFirst())
let file = arguments.dropFirst().first.map { URL(fileURLWithPath: $0) }
let numbers: [Double]
switch (arguments.first, file) {
case ("submit", let peer?): numbers = try await timeSubmit(beside: peer)
case ("call", nil): numbers = try await timeCall()
case ("soak", nil): numbers = try await soakAtFullRate()
case ("soak", let model?): numbers = try await soakScoringEveryFrame(model: .file(model))
case ("cycles", nil): numbers = try openAndRelease()
case ("listeners", nil): numbers = try await cancelAndAbandonListeners()
case ("peak", nil): numbers = try await extensionPeak(on: .onnxRuntime)
case ("lite-peak", nil): numbers = try await extensionPeak(on: .builtin)
default: fatalError("run this with `cargo xtask bench swift`")
}
print(numbers.map { String($0) }.joined(separator: " "))
