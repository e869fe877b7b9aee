package dev.candor.model.job;

import dev.candor.model.text.Message;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What jobs are called in an answer.
 *
 * @param cluster this cluster's name, for someone who asks through a federation's router
 */
public record JobNaming(@Nullable String cluster) {
  public static final JobNaming LOCAL = new JobNaming(null);

  public String id(long job) {
    return cluster == null ? Long.toString(job) : new JobId(cluster, job).toString();
  }

  public String words(Message message) {
    StringBuilder words = new StringBuilder(message.text());
    for (Message.Reference each : message.references().reversed()) {
      words.replace(each.at(), each.at() + Long.toString(each.job()).length(), id(each.job()));
    }
    return words.toString();
  }

  public List<String> words(List<Message> messages) {
    return messages.stream().map(this::words).toList();
  }
}
