/** A cluster's side: joining, heartbeats, and offers for jobs. */
@NullMarked
package dev.candor.federation.member;

import org.jspecify.annotations.NullMarked;
