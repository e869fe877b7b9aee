package dev.candor.scheduler.budget;

import dev.candor.model.resource.ResourceSeconds;
import java.util.List;

/** What one attempt or claim counts for, and where. */
record Charge(List<Ledger> ledgers, ResourceSeconds amount, long start) {}
