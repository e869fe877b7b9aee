/** JMH benchmarks of the scheduler's hot paths. */
@NullMarked
package dev.candor.bench.micro;

import org.jspecify.annotations.NullMarked;
