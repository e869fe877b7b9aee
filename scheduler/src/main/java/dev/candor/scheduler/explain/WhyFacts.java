package dev.candor.scheduler.explain;

import static java.util.Objects.requireNonNull;

import dev.candor.model.api.NodeCause;
import dev.candor.model.api.WhyView;
import dev.candor.model.job.JobNaming;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.Wait;
import dev.candor.model.job.WaitReason;
import dev.candor.model.text.Message;
import dev.candor.scheduler.claims.Claims;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the present state says of one waiting job. It is immutable, so the deciding thread collects
 * it, and any other adds to it and makes the words.
 *
 * @param preemption what that does for the job, if it has grounds
 * @param claims null unless a diagnosis could say more of preemption
 * @see WhyView
 */
public record WhyFacts(
    JobStatus status,
    @Nullable Message preemption,
    Claims.@Nullable Summary claims,
    WhyView.@Nullable Outlook outlook,
    List<Further> obstacles,
    List<Message> notes,
    List<String> blockers,
    List<WhyView.Holder> holders,
    @Nullable Integer position,
    Map<WhyView.Precedence, Integer> ahead,
    Map<NodeCause, Integer> nodes) {
  /** What it would wait for next. */
  public record Further(WaitReason reason, Message message) {}

  /** What a play of the future adds. */
  public record Advice(
      WhyView.@Nullable Outlook outlook,
      @Nullable Instant start,
      @Nullable Instant startByLimits,
      @Nullable String message,
      List<WhyView.Remedy> remedies) {}

  /** With the diagnosis, if there is one, in place of the brief word on preemption. */
  public WhyView view(JobNaming naming, @Nullable Message diagnosis, Advice advice) {
    Wait wait = requireNonNull(status.waiting());
    Message clause = diagnosis != null ? diagnosis : preemption;
    return new WhyView(
        Long.toString(status.job().id()),
        status.state(),
        wait.reason(),
        naming.words(
            clause == null ? wait.explanation() : Message.join(wait.explanation(), "; ", clause)),
        Objects.toString(wait.forJob(), null),
        advice.outlook(),
        obstacles.stream()
            .map(each -> new WhyView.Obstacle(each.reason(), naming.words(each.message())))
            .toList(),
        naming.words(notes),
        blockers,
        holders,
        position,
        ahead,
        nodes,
        status.waited().seconds(),
        advice.start(),
        advice.startByLimits(),
        advice.message(),
        advice.remedies(),
        List.of(),
        List.of(),
        null);
  }
}
