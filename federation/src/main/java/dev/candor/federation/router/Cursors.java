package dev.candor.federation.router;

import dev.candor.model.job.JobId;
import dev.candor.server.http.Query;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * A place in a merged list.
 *
 * @param byCluster the cursor of each cluster that has more, or an empty one for its beginning
 */
record Cursors(NavigableMap<String, String> byCluster) {
  static Cursors parse(String text) {
    NavigableMap<String, String> byCluster = new TreeMap<>();
    try {
      for (String part :
          new String(Base64.getUrlDecoder().decode(text), StandardCharsets.UTF_8).split(" ", -1)) {
        int end = Math.max(0, part.indexOf('='));
        byCluster.put(JobId.clusterName(part.substring(0, end)), part.substring(end + 1));
      }
    } catch (IllegalArgumentException _) {
      throw Query.unknownCursor(text);
    }
    return new Cursors(byCluster);
  }

  /** No name or cursor of a cluster's holds a space. */
  String text() {
    String plain =
        byCluster.entrySet().stream().map(Object::toString).collect(Collectors.joining(" "));
    return Base64.getUrlEncoder()
        .withoutPadding()
        .encodeToString(plain.getBytes(StandardCharsets.UTF_8));
  }
}
