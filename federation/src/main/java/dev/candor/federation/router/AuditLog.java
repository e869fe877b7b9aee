package dev.candor.federation.router;

import dev.candor.federation.store.FederationStore;
import dev.candor.model.history.ChangeView;
import dev.candor.server.http.Call;
import dev.candor.server.report.EventLog;

/** Stores and logs who changed what in the federation. */
record AuditLog(FederationStore store) {
  void note(Call call, ChangeView.Subject subject, String name, String action) {
    note(ChangeView.of(System.currentTimeMillis(), call.caller().user(), subject, name, action));
  }

  void note(ChangeView... changes) {
    for (ChangeView change : changes) {
      EventLog.changed(change);
      store.addChange(change);
    }
  }
}
