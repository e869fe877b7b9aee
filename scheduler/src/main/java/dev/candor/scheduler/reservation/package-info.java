/** Room and allowance kept for jobs that cannot start yet, and backfill around them. */
@NullMarked
package dev.candor.scheduler.reservation;

import org.jspecify.annotations.NullMarked;
