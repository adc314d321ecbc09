package dev.framescore.sample

import android.content.Context
import android.content.Intent
import android.view.View
import android.widget.Button
import android.widget.ImageView
import android.widget.LinearLayout
import android.widget.TextView
import dev.framescore.Moment

/** The live figures while recording, and the best frame and the timeline afterwards. */
class Dashboard(context: Context) : LinearLayout(context) {
    private val text = TextView(context).apply { textSize = 18f }
    private val memory = MemoryPlot(context)
    private val timeline = TimelineView(context)
    private val bestFrame = ImageView(context).apply { contentDescription = "The best frame" }
    private val play = Button(context).apply { text = "Play the recording" }
    private var shown: Status? = null

    init {
        orientation = VERTICAL
        setPadding(dp(16), dp(16), dp(16), dp(16))
        addView(text)
        addView(memory, LayoutParams.MATCH_PARENT, dp(160))
        addView(timeline, LayoutParams.MATCH_PARENT, dp(120))
        addView(bestFrame, LayoutParams.MATCH_PARENT, dp(320))
        addView(play)
    }

    fun show(status: Status) {
        if (status === shown) return
        shown = status
        memory.visibility = if (status is Status.Recording) VISIBLE else GONE
        listOf(timeline, bestFrame, play).forEach { it.visibility = if (status is Status.Recorded) VISIBLE else GONE }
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
            with(status.stats) { "Frames: $scored scored, $dropped dropped, $failed failed" },
            "Rate cap: ${decimal(status.stats.backOff.effectiveFps?.toFloat())} fps",
            stretch,
        ).joinToString("\n")
        memory.values = status.nativeHeapMiB
    }

    private fun showResult(status: Status.Recorded) {
        val summary = status.summary
        val best = summary.best.firstOrNull()
        text.text = listOf(
            "${seconds(summary.durationNanos)}, median quality ${decimal(summary.quality?.p50)}",
            best?.let { "Best frame at ${seconds(it.timestampNanos)}, quality ${decimal(it.quality)}" }
                ?: "No frame was good enough to be the best",
        ).joinToString("\n")
        timeline.summary = summary
        bestFrame.setImageBitmap(status.bestFrame)
        play.setOnClickListener {
            val view = Intent(Intent.ACTION_VIEW).setDataAndType(status.video, "video/mp4")
            context.startActivity(Intent.createChooser(view.addFlags(Intent.FLAG_GRANT_READ_URI_PERMISSION), null))
        }
    }

    private fun seconds(nanos: Long) = "%.1f s".format(nanos / 1e9)

    private fun decimal(value: Float?) = value?.let { "%.2f".format(it) } ?: "none"
}

fun View.dp(length: Int) = (length * resources.displayMetrics.density).toInt()
