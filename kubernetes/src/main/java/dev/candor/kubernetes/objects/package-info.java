/**
 * The parts of Kubernetes' objects that Candor reads. A list, map or text that is absent reads as
 * empty.
 */
@NullMarked
package dev.candor.kubernetes.objects;

import org.jspecify.annotations.NullMarked;
