package dev.candor.server.http;

import dev.candor.model.document.Document;
import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.Resources;
import dev.candor.server.intake.Intake;
import dev.candor.server.intake.Overloaded;
import io.javalin.http.Context;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Reads a request's body, but no more of it than the {@link Intake} has room for. */
public final class Body {
  private static final Pattern PLAIN_TYPE =
      Pattern.compile("(?i)((application|text)/[\\w+.-]+(; *charset=utf-8)?)?");

  private Body() {}

  /** Hands the body over. One far past the limit is not read to its end. */
  public static void read(Context context, Intake intake, String user, Consumer<byte[]> handling) {
    HttpServletRequest request = context.req();
    long declared = request.getContentLengthLong();
    if (declared > Document.MAX_BYTES) {
      discard(request, declared <= 2L * Document.MAX_BYTES ? declared : 0);
      throw tooLarge();
    }
    byte[] start = next(request, Intake.BLOCK_BYTES);
    if (start.length < Intake.BLOCK_BYTES) {
      intake.whileOpen(user, start.length, () -> handling.accept(start));
      return;
    }
    try {
      intake.whileOpen(
          user,
          declared < 0 ? Document.MAX_BYTES : declared,
          () -> handling.accept(withRest(start, request)));
    } catch (Overloaded overload) {
      discard(request, Document.MAX_BYTES);
      throw overload;
    }
  }

  /** A client that is still sending would see a broken connection in place of the answer. */
  private static void discard(HttpServletRequest request, long most) {
    for (long left = most; left > 0 && next(request, Intake.BLOCK_BYTES).length > 0; ) {
      left -= Intake.BLOCK_BYTES;
    }
  }

  /** Anybody may send a form, so one is held to a size that needs no place in the intake. */
  public static void checkForm(Context context) {
    // Javalin reads the query by this type too, and fails on a charset that it does not know.
    if (!PLAIN_TYPE.matcher(Objects.toString(context.header("Content-Type"), "")).matches()) {
      throw new ApiFailure(415, "a form must be application/x-www-form-urlencoded, in UTF-8");
    }
    if (context.req().getContentLengthLong() > Intake.BLOCK_BYTES
        || context.header("Transfer-Encoding") != null) {
      throw new ApiFailure(
          413,
          "a form must state its length, and have at most "
              + Quantities.format(Resources.MEMORY, Intake.BLOCK_BYTES));
    }
  }

  private static byte[] withRest(byte[] start, HttpServletRequest request) {
    byte[] rest = next(request, Document.MAX_BYTES + 1 - start.length);
    if (start.length + rest.length > Document.MAX_BYTES) {
      throw tooLarge();
    }
    return ByteBuffer.allocate(start.length + rest.length).put(start).put(rest).array();
  }

  private static byte[] next(HttpServletRequest request, int most) {
    long declared = request.getContentLengthLong();
    try {
      return request
          .getInputStream()
          .readNBytes(declared < 0 ? most : (int) Math.min(most, declared));
    } catch (IOException _) {
      throw new ApiFailure(400, "the request's body was cut short");
    }
  }

  private static ApiFailure tooLarge() {
    return new ApiFailure(
        413,
        "the request is larger than the limit of "
            + Quantities.format(Resources.MEMORY, Document.MAX_BYTES));
  }
}
