package dev.candor.server.routes;

import dev.candor.model.text.Words;
import dev.candor.model.window.WindowRequest;
import dev.candor.model.window.WindowView;
import dev.candor.scheduler.Inspector;
import dev.candor.server.http.ApiFailure;
import dev.candor.server.http.Call;
import dev.candor.server.http.Pages;
import dev.candor.server.http.Route;
import dev.candor.server.intake.Cost;
import dev.candor.server.loop.AccessCommands;
import dev.candor.server.loop.Commands;
import java.util.List;

/** Windows. Everyone may list them, since they explain everyone's waits. */
record WindowRoutes(Services services) {
  List<Route> routes() {
    return List.of(
        Route.get("/v1/windows", Route.Access.READERS, this::list, "limit", "cursor")
            .costing(Cost.LIST),
        Route.post("/v1/windows", Route.Access.ADMINS, this::add, "dry_run"),
        Route.delete("/v1/windows/{id}", Route.Access.ADMINS, this::remove));
  }

  private void list(Call call) {
    List<WindowView> windows = services.loop().ask(Commands.read(Inspector::windows));
    call.reply(Pages.named(windows, WindowView::id, call.query(), 1_000));
  }

  private void add(Call call) {
    WindowRequest request = WindowRequest.parse(call.body());
    List<String> warnings =
        services
            .loop()
            .ask(
                Commands.read(
                    inspector ->
                        AccessCommands.knownNames(
                            inspector, inspector.config(), services.tokens().all())))
            .warnings(request.users());
    if (call.query().isDryRun()) {
      call.reply(
          services
              .advisers()
              .dryRun(
                  call.caller().naming(), call::isAbandoned, adviser -> adviser.addWindow(request))
              .noting(warnings));
    } else {
      call.reply(
          201, services.loop().ask(Commands.addWindow(request, warnings, call.caller().user())));
    }
  }

  private void remove(Call call) {
    String id = call.path("id");
    call.reply(
        services
            .loop()
            .ask(Commands.removeWindow(id, call.caller().user()))
            .orElseThrow(
                () ->
                    new ApiFailure(
                        404,
                        "no window %s is open or to come; 'candor window list' shows those that are"
                            .formatted(Words.quote(id)))));
  }
}
