package dev.candor.kubernetes.mirror;

import dev.candor.kubernetes.api.Answer;
import dev.candor.kubernetes.api.Api;
import dev.candor.kubernetes.meaning.Kubelets;
import dev.candor.kubernetes.objects.KubeJson;
import dev.candor.kubernetes.objects.Pod;
import dev.candor.model.attempt.AttemptId;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import tools.jackson.core.JacksonException;

/** Ends the pods of submitted tasks that their kubelet would go on trying to start for ever. */
record Stalls(MirrorContext context) {
  /** For a pod that has changed. A registry may well be back by the kubelet's next try. */
  void review(TrackedPod tracked, AttemptId id) {
    Kubelets.Trouble trouble = Kubelets.trouble(tracked.pod).orElse(null);
    if (trouble == null) {
      return;
    }
    Duration patience = context.clients.patience.toStart();
    if (tracked.troubledSince == null) {
      tracked.troubledSince = context.now;
      context.after(patience, () -> review(tracked, id));
    }
    if (trouble.isHopeless() || context.now - tracked.troubledSince >= patience.toMillis()) {
      context.pods().stop(id, trouble.stop());
    }
  }

  /** For a new pod. Only its events tell a sandbox that cannot be made from a long pull. */
  void watch(TrackedPod tracked, AttemptId id) {
    context.after(
        context.clients.patience.toStart(),
        () -> {
          Pod pod = tracked.pod;
          if (!pod.hasRun() && context.pods().attempt(id).isPresent()) {
            context.call(
                api -> readEvents(api, pod, id),
                answer ->
                    context.warn(
                        "events",
                        "the events of pod %s cannot be read: %s"
                            .formatted(pod.metadata().key(), answer.message())));
            watch(tracked, id);
          }
        });
  }

  private Answer readEvents(Api api, Pod pod, AttemptId id) {
    try (InputStream events =
        api.get(
            "/api/v1/namespaces/%s/events?fieldSelector=involvedObject.uid%%3D%s"
                .formatted(pod.metadata().namespace(), pod.metadata().uid()))) {
      Kubelets.lacksSandbox(pod, KubeJson.MAPPER.readTree(events).path("items"))
          .ifPresent(stop -> context.post(() -> context.pods().stop(id, stop), true));
      return Answer.DONE;
    } catch (IOException | JacksonException failure) {
      return new Answer(0, Api.describe(failure));
    }
  }
}
