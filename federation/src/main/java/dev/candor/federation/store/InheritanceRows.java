package dev.candor.federation.store;

import dev.candor.model.job.Inheritance;
import dev.candor.server.access.Secrets;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** The table of inheritances, which homes with equal ones share. */
record InheritanceRows(Handle handle) {

  /** Gives its digest. Its row stays locked until the home that names it is committed. */
  String add(Inheritance inheritance) {
    String content = Rows.json(inheritance);
    String digest = Secrets.hash(content);
    handle.execute(
        "INSERT INTO inheritances (digest, content) VALUES (?, ?) ON CONFLICT (digest) DO UPDATE SET digest = excluded.digest",
        digest,
        content);
    return digest;
  }

  /** The second statement sees every home that was added before the first had its locks. */
  void deleteUnused() {
    String unused = "NOT EXISTS (SELECT 1 FROM homes WHERE inheritance = inheritances.digest)";
    List<String> digests =
        handle
            .select("SELECT digest FROM inheritances WHERE " + unused + " FOR UPDATE SKIP LOCKED")
            .mapTo(String.class)
            .list();
    if (!digests.isEmpty()) {
      handle
          .createUpdate("DELETE FROM inheritances WHERE digest = ANY(:digests) AND " + unused)
          .bindArray("digests", String.class, digests)
          .execute();
    }
  }
}
