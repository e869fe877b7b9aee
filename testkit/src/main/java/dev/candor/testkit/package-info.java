/** What the tests and benchmarks of several modules share. */
@NullMarked
package dev.candor.testkit;

import org.jspecify.annotations.NullMarked;
