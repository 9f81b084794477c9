package io.coldvac.engine.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;

class DistanceKernelTest {
    @Test
    void bothFormsGiveTheSameBitsAndTheRightSums() {
        Random random = new Random(1);
        DistanceKernel plain = new ScalarDistanceKernel();
        DistanceKernel vector = new VectorDistanceKernel();
        for (int length = DistanceKernel.LANES; length <= 400; length += DistanceKernel.LANES) {
            float[] a = new float[length];
            float[] b = new float[length];
            double[] sums = new double[3];
            for (int i = 0; i < length; i++) {
                a[i] = (float) random.nextGaussian();
                b[i] = (float) random.nextGaussian();
                sums[0] += (a[i] - b[i]) * (a[i] - b[i]);
                sums[1] += Math.abs(a[i] - b[i]);
                sums[2] += a[i] * b[i];
            }
            assertThat(sums(plain, a, b))
                    .containsExactly(sums(vector, a, b))
                    .containsExactly(sums, Offset.offset(0.001));
        }
    }

    private static double[] sums(DistanceKernel kernel, float[] a, float[] b) {
        return new double[] {kernel.squaredDifferences(a, b), kernel.absoluteDifferences(a, b), kernel.products(a, b)};
    }
}
