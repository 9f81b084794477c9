package io.coldvac.engine.kernel;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/** The form on the Vector API, with two vectors of the one width that every processor has. */
final class VectorDistanceKernel implements DistanceKernel {
    private static final VectorSpecies<Float> HALF = FloatVector.SPECIES_128;

    @Override
    public float squaredDifferences(float[] a, float[] b) {
        FloatVector sums = FloatVector.zero(HALF);
        for (int i = 0; i < a.length; i += LANES) {
            sums = sums.add(square(load(a, i).sub(load(b, i)))
                    .add(square(load(a, i + 4).sub(load(b, i + 4)))));
        }
        return total(sums);
    }

    @Override
    public float absoluteDifferences(float[] a, float[] b) {
        FloatVector sums = FloatVector.zero(HALF);
        for (int i = 0; i < a.length; i += LANES) {
            sums = sums.add(load(a, i)
                    .sub(load(b, i))
                    .abs()
                    .add(load(a, i + 4).sub(load(b, i + 4)).abs()));
        }
        return total(sums);
    }

    @Override
    public float products(float[] a, float[] b) {
        FloatVector sums = FloatVector.zero(HALF);
        for (int i = 0; i < a.length; i += LANES) {
            sums = sums.add(load(a, i).mul(load(b, i)).add(load(a, i + 4).mul(load(b, i + 4))));
        }
        return total(sums);
    }

    private static FloatVector load(float[] values, int at) {
        return FloatVector.fromArray(HALF, values, at);
    }

    private static FloatVector square(FloatVector values) {
        return values.mul(values);
    }

    /** The API's own reduction may add in any order. */
    private static float total(FloatVector sums) {
        return (sums.lane(0) + sums.lane(1)) + (sums.lane(2) + sums.lane(3));
    }
}
