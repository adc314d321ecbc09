@file:JvmName("WebRtc")

// framescore does not bring WebRTC with it. Only this package needs it, and only in an app that calls it.

package dev.framescore.webrtc

import dev.framescore.Content
import dev.framescore.FrameStream
import dev.framescore.InvalidArgumentException
import dev.framescore.Options
import org.webrtc.VideoSink

/**
 * A sink that gives this stream a track's frames: `track.addSink(stream.asVideoSink())`. Use one stream for each track,
 * best opened with `Admission.DROP_NEW`, [Options.maxFps], [Options.motion] and [Options.display]. Its content is
 * [Content.CAMERA], unless its options name another.
 *
 * Each frame is turned upright and stamped with `System.nanoTime()` as it arrives. An I420 frame is read in place. Of
 * any other, such as a texture, the stream hears the time and size. Only if it wants the pixels is that frame retained,
 * until another thread has converted it.
 *
 * Set a rate cap, because a decoder gives no frame while its texture is being converted. Once a track has sent a
 * texture, its pictures are not compared: `fps` counts frames, only frames that stop coming are a freeze, and flashes,
 * flicker and idle time are not found. A check of `Limits.maxFrozenMillis` then fails as unchecked, since a repeated
 * picture would go unseen; read `Motion.frozenNanos` instead.
 *
 * It is compiled against `io.github.webrtc-sdk:android` 137.
 *
 * The sink never throws and needs no closing. It ignores frames once the stream has closed, so the two may be stopped
 * in either order.
 */
public fun FrameStream.asVideoSink(): VideoSink = asVideoSink(VideoSink::class.java)

/**
 * The same for a build of WebRTC under another package name, such as LiveKit's `livekit.org.webrtc`.
 *
 * @param type that build's `VideoSink`
 * @throws InvalidArgumentException if it is not, or if R8 has renamed its methods
 */
public fun <T : Any> FrameStream.asVideoSink(type: Class<T>): T = WebRtcClasses(type).sink(TrackFeed(this)::onFrame)
