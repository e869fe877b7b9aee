/** What a backlog of many different requests costs the tasks that run beside it. */
@NullMarked
package dev.candor.bench.varied;

import org.jspecify.annotations.NullMarked;
