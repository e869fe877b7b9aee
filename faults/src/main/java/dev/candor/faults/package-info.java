/** Only tests. This file gives the module a folder of classes, without which Maven warns. */
@NullMarked
package dev.candor.faults;

import org.jspecify.annotations.NullMarked;
