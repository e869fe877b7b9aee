package dev.candor.store;

import dev.candor.model.api.ReceiptView;

/** One receipt of a list. */
public record ListedReceipt(Place place, ReceiptView receipt) {
  /** Where it stands in the order of receipts. */
  public record Place(long at, long sequence) {}
}
