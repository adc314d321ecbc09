package dev.framescore.sample

import android.content.ContentResolver
import android.content.ContentValues
import android.net.Uri
import android.provider.MediaStore.Video.Media
import java.io.IOException

/** Adds an empty MP4 to the user's Movies folder, hidden until [publish]. */
fun ContentResolver.addMovie(): Uri {
    val details = ContentValues().apply {
        put(Media.DISPLAY_NAME, "framescore-${System.currentTimeMillis()}.mp4")
        put(Media.MIME_TYPE, "video/mp4")
        put(Media.IS_PENDING, 1)
    }
    return insert(Media.EXTERNAL_CONTENT_URI, details) ?: throw IOException("cannot add a video")
}

fun ContentResolver.openMovie(uri: Uri) = openFileDescriptor(uri, "rw") ?: throw IOException("cannot write $uri")

fun ContentResolver.publish(uri: Uri) {
    update(uri, ContentValues().apply { put(Media.IS_PENDING, 0) }, null, null)
}
