/** Control groups, v1 and v2. The keeper uses these classes, so they need only the JDK. */
@NullMarked
package dev.candor.agent.cgroup;

import org.jspecify.annotations.NullMarked;
