// Colours the picture. It follows the colour rule of kernels/shade, READ_CHANNELS and a definition of one of these:
//   PROGRAM_SHOW     samples to the screen
//   PROGRAM_ADD      samples to linear light, which is added to a sum
//   PROGRAM_RESOLVE  that sum to the screen

uniform usamplerBuffer words; // the pixel buffer: planes of samples, one after another
uniform int plane_starts[CHANNEL_COUNT]; // in words; -1 for a channel that is absent
uniform sampler2D sum;
uniform ivec2 size;     // of the picture
uniform vec4 placement; // the picture's pixel is xy + zw * gl_FragCoord, with row 0 at the top
uniform float gain;
uniform vec3 unknown_light; // for a pixel of which nothing is known yet

out vec4 colour;

uint read_uint32_t(int channel, int index)
{
    return plane_starts[channel] < 0 ? 0u : texelFetch(words, plane_starts[channel] + index).r;
}

float read_float(int channel, int index)
{
    return uintBitsToFloat(read_uint32_t(channel, index));
}

Rgb light_of_sample(ivec2 pixel)
{
    int index = pixel.y * size.x + pixel.x;
    int channel = 0;
    Sample channels;
    READ_CHANNELS
    if (channels.fraction == 0.0)
        return rgb_make(unknown_light.r, unknown_light.g, unknown_light.b);
    return colour_of_sample(0, 0, channels);
}

void main()
{
    ivec2 pixel = clamp(ivec2(placement.xy + placement.zw * gl_FragCoord.xy), ivec2(0), size - 1);
#if defined(PROGRAM_RESOLVE)
    vec3 total = texelFetch(sum, pixel, 0).rgb;
    Rgb light = rgb_make(total.r, total.g, total.b);
#else
    Rgb light = light_of_sample(pixel);
#endif
#if !defined(PROGRAM_ADD)
    light = colour_encode(0, rgb_make(light.r * gain, light.g * gain, light.b * gain), pixel.x, pixel.y);
    // Cards round to 8 bits each in their own way, so round here as the exports do.
    colour = vec4(floor(vec3(light.r, light.g, light.b) * 255.0 + 0.5) / 255.0, 1.0);
#else
    colour = vec4(light.r, light.g, light.b, 1.0);
#endif
}
