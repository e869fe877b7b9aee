package dev.candor.federation.member;

import dev.candor.store.StoreFailure;

/** A read of the cluster's own store has failed, which says nothing of the federation's. */
final class OwnStoreFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final StoreFailure failure;

  OwnStoreFailure(StoreFailure failure) {
    super(failure);
    this.failure = failure;
  }

  StoreFailure failure() {
    return failure;
  }
}
