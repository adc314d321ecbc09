package dev.framescore.android

import android.graphics.ImageFormat
import android.media.MediaFormat
import android.net.Uri
import dev.framescore.Defect
import dev.framescore.FrameScorer
import dev.framescore.Interval
import dev.framescore.Limits
import dev.framescore.Moment
import dev.framescore.Motion
import dev.framescore.MotionEvent
import dev.framescore.MotionOptions
import dev.framescore.Options
import dev.framescore.Plane
import dev.framescore.Score
import dev.framescore.Size
import dev.framescore.SizeChange
import dev.framescore.Summary
import dev.framescore.Violation
import dev.framescore.blocking
import dev.framescore.direct
import dev.framescore.objects
import dev.framescore.vectorFile
import org.json.JSONObject
import org.junit.runner.RunWith
import org.robolectric.RobolectricTestRunner
import org.robolectric.RuntimeEnvironment
import kotlin.math.roundToLong
import kotlin.test.AfterTest
import kotlin.test.Test
import kotlin.test.assertEquals
import kotlin.test.assertTrue

/** The one file that the command line and Swift must score alike. See `testkit/src/recording.rs`. */
@RunWith(RobolectricTestRunner::class)
class RecordingVectorTest {
    private val vector = JSONObject(vectorFile("recording.json").readText())

    private fun video(): Uri {
        val (width, height) = listOf("width", "height").map(vector::getInt)
        val bytes = vectorFile(vector.getString("file")).readBytes()
        val times = vector.getJSONArray("times_us").run { List(length(), ::getLong) }
        FakeExtractor.times = times
        FakeDecoder.pictures = { sample ->
            var offset = (sample - 1) * width * height * 3 / 2
            val planes = listOf(1, 2, 2).map { step ->
                val start = offset.also { offset += width * height / step / step }
                Plane(bytes.copyOfRange(start, offset).direct(), width / step, 1)
            }
            FakeImage(ImageFormat.YUV_420_888, width, height, planes)
        }
        val format = MediaFormat.createVideoFormat("video/avc", width, height)
        format.setLong(MediaFormat.KEY_DURATION, vector.getLong("end_us"))
        return Uri.parse("content://videos/vector").also {
            FakeExtractor.files[it] = listOf(format to (1..times.size).toList())
        }
    }

    @AfterTest
    fun restoreTheFakes() {
        FakeExtractor.times = null
        FakeDecoder.pictures = null
    }

    @Test
    fun `a video gives the frames, the summary and the violations of the core`() = blocking {
        val scores = mutableListOf<Score>()
        val scorer = FrameScorer.open(Options(motion = MotionOptions()))
        val summary = scorer.use {
            scorer.scoreVideo(RuntimeEnvironment.getApplication(), video(), vector.getDouble("max_fps")) { score, _ ->
                scores += score
            }
        }

        val scored = vector.list("scored")
        assertEquals(scored.map { it.getLong("sequence") }, scores.map { it.sequence })
        for ((expected, score) in scored.zip(scores)) expected.assertNear("quality", score.quality!!)
        vector.getJSONObject("summary").assertDescribes(summary)

        val limits = vector.getJSONObject("limits").run {
            val (blank, still) = listOf("max_blank_s", "max_still_s").map { nanos(it) / 1_000_000 }
            Limits(maxBlankMillis = blank, maxStillMillis = still, minHeight = getInt("min_height"))
        }
        val violations = vector.list("violations").map {
            Violation(it.getString("limit"), it.getString("message"), it.intervals("intervals"))
        }
        assertEquals(2, violations.size)
        assertEquals(violations, summary.check(limits))

        // The scores were passed on, and the rest is left for the app.
        val left = scorer.takeEvents()
        assertTrue(left.none { it is Score } && left.any { it is Moment } && left.any { it is MotionEvent }, "$left")
    }

    private fun JSONObject.assertDescribes(summary: Summary) {
        assertEquals(getLong("frames") to nanos("duration_s"), summary.frames to summary.durationNanos)
        assertEquals(getString("model_version"), summary.modelVersion)
        assertEquals(getString("content"), summary.content.name.lowercase())
        summary.quality!!
            .run { mapOf("min" to min, "p10" to p10, "p50" to p50, "p90" to p90, "max" to max, "mean" to mean) }
            .forEach { (name, found) -> getJSONObject("quality").assertNear(name, found) }
        val defects = getJSONObject("defects_s").run { keys().asSequence().associate { Defect(it) to nanos(it) } }
        assertEquals(defects, summary.defectNanos)
        assertEquals(intervals("intervals"), summary.intervals)
        assertEquals(list("best").map { it.getLong("frame") }, summary.best.map { it.sequence })
        val sizes = list("sizes").map {
            SizeChange(it.nanos("start_s"), Size(it.getInt("width"), it.getInt("height")), it.getInt("parts"))
        }
        assertEquals(sizes, summary.sizes)
        val motion = getJSONObject("motion").run {
            val (flashes, flickers) = listOf("flashes", "flickers").map(::getLong)
            Motion(getDouble("fps"), intervals("freezes"), intervals("idle"), nanos("frozen_s"), flashes, flickers)
        }
        assertEquals(motion, summary.motion)
    }

    private fun JSONObject.assertNear(key: String, found: Float) =
        assertEquals(getDouble(key).toFloat(), found, 1e-5f, key)

    private fun JSONObject.list(key: String) = getJSONArray(key).objects()

    private fun JSONObject.nanos(key: String) = (getDouble(key) * 1e9).roundToLong()

    private fun JSONObject.intervals(key: String) = list(key).map {
        val (start, end, covered, longest) = listOf("start_s", "end_s", "covered_s", "longest_s").map { time ->
            it.nanos(time)
        }
        Interval(Interval.Kind(it.getString("kind")), start, end, it.getInt("parts"), covered, longest)
    }
}
