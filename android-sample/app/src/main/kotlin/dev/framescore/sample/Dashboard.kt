package dev.framescore.sample

import android.content.Context
import android.content.Intent
import android.widget.Button
import android.widget.ImageView
import android.widget.LinearLayout
import android.widget.TextView
import dev.framescore.Limits
import dev.framescore.Moment
import dev.framescore.MotionEvent
import dev.framescore.Summary

private val LIMITS = Limits(maxBlankMillis = 2000, maxFrozenMillis = 3000)

/** The live figures while recording, and the best frame and the timeline afterwards. */
class Dashboard(context: Context) : LinearLayout(context) {
    private val text = TextView(context).apply { textSize = 18f }
    private val memory = MemoryPlot(context)
    private val timeline = TimelineView(context)
    private val bestFrame = ImageView(context).apply { contentDescription = "The best frame" }
    private val play = Button(context).apply { text = "Play the recording" }
    private val trim = Button(context).apply { text = "Trim the idle stretches" }
    private var shown: Status? = null

    init {
        orientation = VERTICAL
        setPadding(dp(16), dp(16), dp(16), dp(16))
        addView(text)
        addView(memory, LayoutParams.MATCH_PARENT, dp(160))
        addView(timeline, LayoutParams.MATCH_PARENT, dp(168))
        addView(bestFrame, LayoutParams.MATCH_PARENT, dp(320))
        addView(play)
        addView(trim)
    }

    fun show(status: Status) {
        if (status === shown) return
        shown = status
        memory.visibility = if (status is Status.Recording) VISIBLE else GONE
        for (view in listOf(timeline, bestFrame, play, trim)) {
            view.visibility = if (status is Status.Recorded) VISIBLE else GONE
        }
        when (status) {
            is Status.Idle -> text.text = status.message
            is Status.Recording -> showLive(status)
            is Status.Recorded -> showResult(status)
        }
    }

    private fun showLive(status: Status.Recording) {
        val stretch = (status.lastMoment as? Moment.IntervalStarted)?.let {
            "${it.kind} from ${seconds(it.startNanos)}"
        }
        text.text = listOfNotNull(
            "Quality: ${decimal(status.score?.quality)}",
            "Main defect: ${status.score?.mainDefect ?: "none"}",
            "Motion: ${describe(status.lastMotion)}",
            status.stats?.run { "Frames: $scored scored, $dropped dropped, $failed failed" },
            "Rate cap: ${decimal(status.stats?.effectiveFps?.toFloat())} fps",
            stretch,
            status.fault,
        ).joinToString("\n")
        memory.values = status.nativeHeapMiB
    }

    private fun showResult(status: Status.Recorded) {
        val summary = status.summary ?: Summary()
        val best = summary.best.firstOrNull()
        text.text = listOfNotNull(
            "${seconds(summary.durationNanos)}, median quality ${decimal(summary.quality?.p50)}",
            best?.let { "Best frame at ${seconds(it.timestampNanos)}, quality ${decimal(it.quality)}" }
                ?: "No frame was good enough to be the best",
            summary.motion?.run {
                "${decimal(fps?.toFloat())} pictures a second; ${freezes.size} freezes, ${seconds(frozenNanos)} in all"
            },
            status.summary?.check(LIMITS)?.joinToString("\n") { it.message }?.ifEmpty { "It is fit to upload" },
            status.fault,
        ).joinToString("\n")
        timeline.summary = summary
        bestFrame.setImageBitmap(status.bestFrame)
        val idle = summary.motion?.idle.orEmpty().filter { it.parts == 1 }
        trim.isEnabled = idle.isNotEmpty()
        trim.setOnClickListener { offerTrimming(context, status.video, idle) }
        play.setOnClickListener {
            val view = Intent(Intent.ACTION_VIEW).setDataAndType(status.video, "video/mp4")
            context.startActivity(Intent.createChooser(view.addFlags(Intent.FLAG_GRANT_READ_URI_PERMISSION), null))
        }
    }

    private fun describe(event: MotionEvent?) = when (event?.kind) {
        null -> "none yet"
        MotionEvent.Kind.RATE -> event.fps?.let { "%.0f pictures a second".format(it) } ?: "at rest"
        MotionEvent.Kind.FREEZE_STARTED -> "frozen since ${seconds(event.startNanos)}"
        MotionEvent.Kind.FREEZE -> "froze for ${seconds(event.endNanos - event.startNanos)}"
        MotionEvent.Kind.IDLE_STARTED -> "idle since ${seconds(event.startNanos)}"
        else -> event.kind.name.replace('_', ' ')
    }

    private fun decimal(value: Float?) = value?.let { "%.2f".format(it) } ?: "none"
}

fun seconds(nanos: Long) = "%.1f s".format(nanos / 1e9)
