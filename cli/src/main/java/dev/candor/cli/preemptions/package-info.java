/** The receipts of preemptions, as tables and as CSV. */
@NullMarked
package dev.candor.cli.preemptions;

import org.jspecify.annotations.NullMarked;
