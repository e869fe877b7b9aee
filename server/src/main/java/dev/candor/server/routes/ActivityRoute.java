package dev.candor.server.routes;

import dev.candor.model.api.LoadView;
import dev.candor.model.history.ActivityView;
import dev.candor.model.text.Durations;
import dev.candor.scheduler.Inspector;
import dev.candor.server.http.Call;
import dev.candor.server.http.Route;
import dev.candor.server.intake.Cost;
import dev.candor.server.loop.Commands;
import dev.candor.store.Write;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** The cluster's load over time, and what waits for what. */
record ActivityRoute(Services services) {
  List<Route> routes() {
    return List.of(
        Route.get("/v1/activity", Route.Access.READERS, this::activity, "period")
            .costing(Cost.LIST));
  }

  private void activity(Call call) {
    long period =
        call.query().get("period", ActivityRoute::period).orElse(Duration.ofHours(1)).toMillis();
    LoadView load = services.loop().ask(Commands.read(Inspector::load));
    long now = services.clock().millis();
    // Whole steps of the clock, so that asking again, or another cluster, gives the same moments.
    long step = period / ActivityView.STEPS;
    long latest = now - now % step;
    List<Long> moments =
        LongStream.range(0, ActivityView.STEPS).mapToObj(back -> latest - back * step).toList();
    List<ActivityView.Sample> samples = new ArrayList<>(services.store().loads(moments));
    samples.add(new ActivityView.Sample(Instant.ofEpochMilli(now), load));
    call.reply(
        services
            .loop()
            .ask(
                Commands.read(
                    cluster ->
                        new ActivityView(samples, cluster.waitingJobs(), cluster.nodesByState()))));
  }

  private static Duration period(String text) {
    Duration period = Durations.parse(text);
    if (period.toMinutes() < 1 || period.compareTo(Write.Sampled.KEPT) > 0) {
      throw new IllegalArgumentException("must be from 1m to " + Write.Sampled.KEPT.toDays() + "d");
    }
    return period;
  }
}
