package dev.candor.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.job.JobNaming;
import dev.candor.model.text.Message;
import java.util.List;
import org.junit.jupiter.api.Test;

class MessageTest {
  private static final JobNaming EAST = new JobNaming("east");

  @Test
  void onlyReferencesGetTheClustersName() {
    Message message =
        Message.format(
            "%s of %s must go, says %s",
            2,
            Message.list(List.of(Message.job(9, "job 4 %s"), Message.job(10), Message.job(11)), 2),
            "job 5");

    assertThat(message).hasToString("2 of job 9 (job 4 %s), job 10 and 1 more must go, says job 5");
    assertThat(JobNaming.LOCAL.words(message)).isEqualTo(message.text());
    assertThat(EAST.words(message))
        .isEqualTo("2 of job east-9 (job 4 %s), job east-10 and 1 more must go, says job 5");
  }

  @Test
  void aStoredSentenceRefersToTheJobThatIsStoredBesideIt() {
    String text = "it depends on job 7 (job 7), which failed";

    assertThat(EAST.words(Message.stored(text, 7L)))
        .isEqualTo("it depends on job east-7 (job 7), which failed");
    assertThat(EAST.words(Message.stored(text, null))).isEqualTo(text);
    assertThat(EAST.words(Message.stored("exit 1", 7L))).isEqualTo("exit 1");
  }
}
