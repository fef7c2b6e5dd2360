// The body of both water shaders. It includes nothing of URP's, so that it compiles without that package.
#include "UnityCG.cginc"

#ifdef UNIVERSAL
    float4 _MainLightPosition;
    half4 _MainLightColor;
    #define TO_SUN _MainLightPosition.xyz
    #define SUNLIGHT _MainLightColor.rgb
#else
    half4 _LightColor0;
    #define TO_SUN _WorldSpaceLightPos0.xyz
    #define SUNLIGHT _LightColor0.rgb
#endif

float4 _ShallowColor, _DeepColor, _FoamColor, _MapEdges;
float _HalfDepth, _Ripples, _FlowScale, _MapDepth;
sampler2D _FlowMap, _FoamMap;

// Seconds that a copy of the noise drifts before it starts again.
#define CYCLE 1.2

struct Vertex
{
    float4 position : POSITION;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD0;
    float2 flow : TEXCOORD1;
    float2 depthAndFoam : TEXCOORD2;
    float4 color : COLOR;
    UNITY_VERTEX_INPUT_INSTANCE_ID
};

struct Pixel
{
    float4 position : SV_POSITION;
    float3 place : TEXCOORD0;
    float3 normal : TEXCOORD1;
    float4 uvAndFlow : TEXCOORD2;
    float3 depthFoamOpacity : TEXCOORD3;
    UNITY_FOG_COORDS(4)
    UNITY_VERTEX_OUTPUT_STEREO
};

Pixel Place(Vertex v)
{
    Pixel p = (Pixel)0;
    UNITY_SETUP_INSTANCE_ID(v);
    UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(p);
    p.position = UnityObjectToClipPos(v.position.xyz);
    p.place = mul(unity_ObjectToWorld, float4(v.position.xyz, 1)).xyz;
    p.normal = UnityObjectToWorldNormal(v.normal);
    // glTFast has turned v into 1 - v. The export allows for that in the other two sets.
    p.uvAndFlow = float4(v.uv.x, 1 - v.uv.y, v.flow);
    p.depthFoamOpacity = float3(v.depthAndFoam, v.color.a);
    UNITY_TRANSFER_FOG(p, p.position);
    return p;
}

// In integers, which stay exact far from the origin.
float Chance(int2 cell)
{
    uint bits = uint(cell.x) * 1597334677u + uint(cell.y) * 1103515245u;
    bits = (bits ^ (bits >> 15u)) * 739982445u;
    bits = (bits ^ (bits >> 13u)) * 695872825u;
    return float(bits >> 16u) / 32767.5 - 1;
}

// A value from -1 to 1, and its slope.
float3 Noise(float2 at)
{
    int2 cell = int2(floor(at));
    float2 within = frac(at);
    float2 eased = within * within * (3 - 2 * within);
    float a = Chance(cell), b = Chance(cell + int2(1, 0)), c = Chance(cell + int2(0, 1)), d = Chance(cell + int2(1, 1));
    float2 rise = float2(lerp(b - a, d - c, eased.y), lerp(c - a, d - b, eased.x));
    return float3(lerp(a, b, eased.x) + rise.y * eased.y, rise * 6 * within * (1 - within));
}

// Noise that the flow carries. Two copies fade in turn, each before the flow's shear has torn it.
float3 Carried(float2 at, float2 flow, float size, float stagger)
{
    float phase = frac(_Time.y / CYCLE + stagger);
    float weight = 1 - abs(2 * phase - 1);
    // Each copy's lattice is turned, or its rows would show.
    float2x2 one = float2x2(0.8, -0.6, 0.6, 0.8), other = float2x2(0.96, 0.28, -0.28, 0.96);
    float3 first = Noise(mul(one, at - flow * (phase - 0.5) * CYCLE) / size);
    float3 second = Noise(mul(other, at - flow * (frac(phase + 0.5) - 0.5) * CYCLE) / size);
    float3 sum = weight * float3(first.x, mul(first.yz, one)) + (1 - weight) * float3(second.x, mul(second.yz, other));
    // Keeps the contrast steady through the fade.
    return sum / length(float2(weight, 1 - weight));
}

float3 Daylight()
{
    return ShadeSH9(half4(0, 1, 0, 1)) + SUNLIGHT * saturate(TO_SUN.y);
}

float4 Surface(Pixel p) : SV_Target
{
    UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(p);
#ifdef FROM_MAPS
    float2 onMap = (p.place.xz - _MapEdges.xy) / (_MapEdges.zw - _MapEdges.xy);
    float2 flow = (2 * tex2D(_FlowMap, onMap).rg - 1) * _FlowScale;
    float depth = _MapDepth;
    float foam = tex2D(_FoamMap, onMap).r;
#else
    float2 flow = p.uvAndFlow.zw;
    float depth = max(p.depthFoamOpacity.x, 0);
    float foam = saturate(p.depthFoamOpacity.y);
#endif

    // Height shifts the noise, which would otherwise be smeared all the way down a ledge.
    float2 plan = p.place.xz + float2(0.27, 0.19) * p.place.y;
    float stagger = Noise(plan / 11).x;
    // Detail smaller than a pixel would only sparkle.
    float footprint = length(fwidth(p.place));
    float3 swell = Carried(plan, flow, 1.1, stagger) * (1 - smoothstep(0.4, 2.0, footprint));
    float3 ripples = Carried(plan, flow, 0.27, stagger + 0.25) * (1 - smoothstep(0.1, 0.5, footprint));
    float rough = _Ripples * (0.2 + 0.8 * sqrt(saturate(length(flow) / 2)) + 0.6 * foam);
    float2 slope = rough * (0.08 * swell.yz + 0.06 * ripples.yz);
    float3 normal = normalize(normalize(p.normal) - float3(slope.x, 0, slope.y));

    float3 toEye = normalize(_WorldSpaceCameraPos - p.place);
    float3 mirrored = reflect(-toEye, normal);
    float3 sky = 1.5 * ShadeSH9(half4(normalize(float3(mirrored.x, abs(mirrored.y) + 0.5, mirrored.z)), 1));
    float fresnel = lerp(0.04, 0.9, pow(1 - saturate(dot(normal, toEye)), 4));
    float glint = 2 * pow(saturate(dot(normal, normalize(toEye + TO_SUN))), 500);

    // Foam is a threshold on noise: a little makes threads, and more makes sheets with holes.
    float bubbles = Carried(plan, flow, 0.08, stagger + 0.125).x * (1 - smoothstep(0.04, 0.2, footprint));
    float heap = 1.05 * sqrt(foam) - 0.62 - 0.2 * swell.x - 0.25 * ripples.x - 0.2 * bubbles;
    float cover = smoothstep(-0.2, 0.35, heap) * smoothstep(0.0, 0.15, foam);

    // Layers from the bed up, each multiplied by its opacity.
    float3 light = Daylight();
    float4 tint = lerp(_ShallowColor, _DeepColor, depth / (depth + _HalfDepth));
    float4 color = float4(tint.rgb * light, 1) * tint.a;
    color = lerp(color, float4(sky, 1), fresnel) + float4(SUNLIGHT * glint, 0);
    color = lerp(color, float4(_FoamColor.rgb * light, 1), cover);
    color.rgb /= max(color.a, 0.001);
    UNITY_APPLY_FOG(p.fogCoord, color);
    return color;
}

float4 Curtain(Pixel p) : SV_Target
{
    UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(p);
    // Falling water gathers speed, so the noise runs on the time of fall and stretches on the way down.
    float age = sqrt(2 * max(p.uvAndFlow.y, 0) / 9.81 + 0.04) - _Time.y;
    float across = p.uvAndFlow.x;
    float grain = 0.5 + 0.25 * Noise(float2(across / 0.6, 1.5 * age)).x + 0.2 * Noise(float2(across / 0.17, 4 * age)).x
                + 0.1 * Noise(float2(across / 0.1, 14 * age)).x;
    float white = smoothstep(-0.35, 0.45, 0.85 * p.depthFoamOpacity.y - grain);
    // Where the sheet is thin, it parts into strands.
    float opacity = p.depthFoamOpacity.z;
    float strands = smoothstep(-0.25, 0.25, 1.15 * opacity - 0.1 - grain) * smoothstep(0.0, 0.15, opacity);
    float3 tint = lerp(_ShallowColor.rgb, _FoamColor.rgb * (1.15 - 0.5 * grain), white);
    float4 color = float4(tint * Daylight(), strands * lerp(_ShallowColor.a, 0.97, white));
    UNITY_APPLY_FOG(p.fogCoord, color);
    return color;
}
