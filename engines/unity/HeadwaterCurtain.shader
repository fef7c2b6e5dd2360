// The falling sheets of the curtain_* meshes, in URP (the first SubShader) and the built-in pipeline (the second).
Shader "Headwater/Curtain"
{
    Properties
    {
        _ShallowColor ("Clear water", Color) = (0.35, 0.48, 0.47, 0.55)
        _FoamColor ("Foam", Color) = (0.9, 0.93, 0.94, 1)
    }

    SubShader
    {
        Tags { "RenderPipeline" = "UniversalPipeline" "Queue" = "Transparent-10" "RenderType" = "Transparent" "IgnoreProjector" = "True" }
        Pass
        {
            Tags { "LightMode" = "UniversalForward" }
            Blend SrcAlpha OneMinusSrcAlpha
            ZWrite Off
            Cull Off
            CGPROGRAM
            #pragma target 3.5
            #pragma vertex Place
            #pragma fragment Curtain
            #pragma multi_compile_fog
            #pragma multi_compile_instancing
            #define UNIVERSAL
            #include "HeadwaterWater.cginc"
            ENDCG
        }
    }

    SubShader
    {
        Tags { "Queue" = "Transparent-10" "RenderType" = "Transparent" "IgnoreProjector" = "True" }
        Pass
        {
            Tags { "LightMode" = "ForwardBase" }
            Blend SrcAlpha OneMinusSrcAlpha
            ZWrite Off
            Cull Off
            CGPROGRAM
            #pragma target 3.5
            #pragma vertex Place
            #pragma fragment Curtain
            #pragma multi_compile_fog
            #pragma multi_compile_instancing
            #include "HeadwaterWater.cginc"
            ENDCG
        }
    }
}
