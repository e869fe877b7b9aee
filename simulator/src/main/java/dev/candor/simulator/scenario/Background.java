package dev.candor.simulator.scenario;

import dev.candor.model.budget.Renewal;
import dev.candor.model.budget.Spending;
import dev.candor.model.document.Fields;
import dev.candor.model.document.Value;
import dev.candor.model.people.Attestation;
import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.state.PastUse;
import dev.candor.model.text.Names;
import dev.candor.model.text.Words;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What a scenario knows of the time before it.
 *
 * @param origin where its time 0 lies on the calendar, for the periods of budgets
 * @param pastUse what queues and users had used
 * @param spending what they had spent of their budgets
 * @param attestations the users' groups, beside those of the configuration
 * @param realNames for a history, whose jobs are named by their ids here: what each was called
 */
public record Background(
    long origin,
    List<PastUse> pastUse,
    List<Spending> spending,
    List<Attestation> attestations,
    Map<String, String> realNames) {
  public static final Background NONE =
      new Background(0, List.of(), List.of(), List.of(), Map.of());

  static Background read(Fields root, long from) {
    long origin = root.get("origin").map(value -> value.moment().toEpochMilli()).orElse(0L);
    return new Background(
        origin,
        root.items("past_use").stream().map(use -> pastUse(use, from)).toList(),
        root.items("spent").stream().map(spent -> spending(spent, origin, from)).toList(),
        List.of(),
        Map.of());
  }

  private static PastUse pastUse(Value value, long from) {
    Fields use = new Fields(value, List.of("queue", "user", "share", "at"));
    return new PastUse(
        use.require("queue").as(Names::path),
        use.get("user").map(user -> user.as(Names::dotted)).orElse(""),
        number(use.require("share")).doubleValue(),
        Math.min(from, ScenarioFile.millis(use, "at", from)));
  }

  private static Spending spending(Value value, long origin, long from) {
    Fields spent = new Fields(value, List.of("queue", "user", "per", "seconds"));
    SortedMap<String, BigDecimal> amounts = new TreeMap<>();
    spent
        .members("seconds")
        .forEach(amount -> amounts.put(amount.keyAs(Quantities::name), number(amount)));
    return Spending.opening(
            spent.require("queue").as(Names::path),
            spent.get("user").map(user -> user.as(Names::dotted)).orElse(""),
            spent.require("per").choice(Renewal.class),
            from,
            origin)
        .with(from, new ResourceSeconds(amounts));
  }

  private static BigDecimal number(Value value) {
    if (!value.text().matches("\\d{1,30}(\\.\\d{1,400})?")) {
      throw value.invalid(Words.quote(value.text()) + " is not a number such as 0.25");
    }
    return new BigDecimal(value.text());
  }
}
