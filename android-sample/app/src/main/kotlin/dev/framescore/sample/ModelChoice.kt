package dev.framescore.sample

import android.content.Context
import android.net.Uri
import dev.framescore.FrameScorer
import dev.framescore.Model
import dev.framescore.Options
import java.io.File
import java.io.IOException

/** The default model, or a file of the user's with its settings packed in by `framescore pack`. */
class ModelChoice(private val context: Context) {
    private val file = File(context.filesDir, "model.onnx")

    val isOwn get() = file.exists()

    val model get() = if (isOwn) Model.fromFile(file) else Model.DEFAULT

    /** Blocks. A file that does not open as a model throws, and leaves the choice as it was. */
    fun use(document: Uri) {
        val candidate = File.createTempFile("model", null, context.filesDir)
        try {
            val input = context.contentResolver.openInputStream(document) ?: throw IOException("cannot open $document")
            input.use { candidate.outputStream().use { output -> input.copyTo(output) } }
            FrameScorer.open(Options(model = Model.fromFile(candidate))).close()
            if (!candidate.renameTo(file)) throw IOException("cannot write $file")
        } finally {
            candidate.delete()
        }
    }

    fun useDefault() {
        file.delete()
    }
}
