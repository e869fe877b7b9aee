package dev.candor.server.delivery;

import static java.util.Objects.requireNonNull;

import dev.candor.model.event.Event;
import dev.candor.server.loop.Commands;
import dev.candor.server.loop.DecisionLoop;
import dev.candor.server.loop.Observer;
import dev.candor.server.notices.Destinations;
import dev.candor.store.Loaded;
import dev.candor.store.Store;
import dev.candor.store.StoredNotice;
import dev.candor.store.Write;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A courier for each destination, so that one which is away holds up no other. */
public final class Couriers implements Observer, AutoCloseable {
  private final Map<String, Courier> byName = new HashMap<>();
  private volatile @Nullable DecisionLoop loop;

  public Couriers(
      Destinations destinations,
      Store store,
      BooleanSupplier leads,
      InstantSource clock,
      MeterRegistry registry) {
    Courier.Base base =
        new Courier.Base(
            store,
            leads,
            clock,
            registry,
            sent -> requireNonNull(loop).ask(Commands.write(new Write.NoticeSettled(sent))));
    Destinations.Mail mail = destinations.mail();
    if (mail != null) {
      byName.put(
          Destinations.MAIL,
          new Courier(Destinations.MAIL, new MailChannel(mail, destinations.trust()), base));
    }
    for (Destinations.Webhook hook : destinations.webhooks()) {
      byName.put(
          hook.name(),
          new Courier(hook.name(), new WebhookChannel(hook, destinations.trust()), base));
    }
  }

  /** It comes before the loop's start. */
  public void follow(DecisionLoop followed) {
    loop = followed;
  }

  @Override
  public void loaded(Loaded loaded, long now) {
    byName.values().forEach(Courier::wake);
  }

  @Override
  public void committed(List<Event> events, List<Write> writes) {
    for (Write write : writes) {
      if (write instanceof Write.NoticeQueued(StoredNotice notice)) {
        requireNonNull(byName.get(notice.destination())).wake();
      }
    }
  }

  @Override
  public void close() {
    byName.values().forEach(Courier::stop);
  }
}
