/** The configuration of YARN's CapacityScheduler. */
@NullMarked
package dev.candor.importers.yarn;

import org.jspecify.annotations.NullMarked;
