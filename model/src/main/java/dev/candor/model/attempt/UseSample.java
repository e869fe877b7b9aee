package dev.candor.model.attempt;

import com.fasterxml.jackson.annotation.JsonFormat;
import org.jspecify.annotations.Nullable;

/**
 * What an attempt had used at one age. Null means not measured. It is stored as an array, since an
 * attempt has dozens.
 *
 * @param cpuSeconds since its start, as is {@code gpuSeconds}
 * @param memoryBytes the most that was seen since the sample before
 */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
public record UseSample(
    long ageMillis,
    @Nullable Double cpuSeconds,
    @Nullable Long memoryBytes,
    @Nullable Double gpuSeconds) {}
