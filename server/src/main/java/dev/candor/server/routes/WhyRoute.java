package dev.candor.server.routes;

import dev.candor.model.api.WhyView;
import dev.candor.model.job.JobStatus;
import dev.candor.server.access.Caller;
import dev.candor.server.http.Call;
import dev.candor.server.http.Route;
import dev.candor.server.intake.Cost;
import java.util.List;
import java.util.Optional;

/** Explains a job: the scheduler's word on its wait, and the store's on its attempts. */
record WhyRoute(Services services, JobLookup jobs) {

  List<Route> routes() {
    return List.of(
        Route.get("/v1/jobs/{id}/why", Route.Access.READERS, this::why).costing(Cost.FORECAST));
  }

  private void why(Call call) {
    call.reply(why(JobLookup.id(call), call.caller()));
  }

  private WhyView why(long id, Caller caller) {
    JobStatus status = jobs.status(id);
    Optional<WhyView> why =
        status.waiting() == null
            ? Optional.of(WhyView.notWaiting(Views.discreet(status, caller), caller.naming()))
            : services.advisers().why(id, caller.naming());
    if (why.isEmpty()) {
      return why(id, caller); // The job ceased to wait between the two reads.
    }
    boolean owner = caller.owns(status.job());
    return why.get()
        .withEndings(
            services.store().endings(id).stream()
                .map(ending -> Views.ending(ending, owner, caller.naming()))
                .toList(),
            services.store().verdicts(id));
  }
}
